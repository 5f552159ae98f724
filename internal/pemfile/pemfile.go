// Package pemfile reads the PEM files that users name.
package pemfile

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"os"
	"strings"
)

// maxSize is several times a whole system's CA bundle.
const maxSize = 4 << 20

// Read returns a file's text without byte order marks, which joined files have in the middle too.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // The user names this file.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxSize>>20)
	}
	return bytes.ReplaceAll(data, []byte("\ufeff"), nil), nil
}

// Certificates returns only the certificates of a file, since such a file may hold a key too.
func Certificates(path string) (string, error) {
	rest, err := Read(path)
	if err != nil {
		return "", err
	}
	var bundle strings.Builder
	for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			bundle.Write(pem.EncodeToMemory(block))
		}
	}
	if bundle.Len() == 0 {
		return "", fmt.Errorf("%s holds no PEM certificate", path)
	}
	return bundle.String(), nil
}
