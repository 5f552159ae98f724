package fragments

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
)

// compress returns text as gzip in base64.
func compress(text string) string {
	var packed bytes.Buffer
	// Neither the level nor a write to memory can fail.
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// PackedSize is about how many bytes of user data the file takes.
func (f File) PackedSize() int { return min(len(f.Content), len(compress(f.Content))) }
