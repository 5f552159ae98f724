package fragments

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
)

// archivePath is also named in stoker-boot.service.
const archivePath = "/etc/stoker/payload.tar.gz"

// pack returns the files as a tar.gz in base64. It lists no directory, so that unpacking changes none that exists.
func pack(files ...File) string {
	var packed bytes.Buffer
	// Neither the level, these headers nor a write to memory can fail.
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	archive := tar.NewWriter(zipper)
	for _, file := range files {
		_ = archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(file.Path, "/"), Mode: int64(file.Mode), Size: int64(len(file.Content))})
		_, _ = archive.Write([]byte(file.Content))
	}
	_, _ = archive.Close(), zipper.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// PackedSize is about how many bytes of user data the file takes.
func (f File) PackedSize() int { return len(pack(f)) }
