package validatecmd

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
)

// findTemplates replaces each directory among the arguments by the templates below it.
func findTemplates(args []string) ([]string, error) {
	if len(args) == 0 {
		return nil, console.Usagef("name a template, or a directory of templates")
	}
	var templates []string
	for _, arg := range args {
		info, err := os.Stat(arg)
		if err != nil {
			return nil, console.Usagef("there is no file or directory %s", arg)
		}
		found := []string{arg}
		if info.IsDir() {
			if found, err = search(arg); err != nil {
				return nil, err
			}
		}
		if len(found) == 0 {
			return nil, console.Usagef("no file in %s has a heat_template_version", arg)
		}
		templates = append(templates, found...)
	}
	return templates, nil
}

func search(directory string) (templates []string, err error) {
	root := directory + string(filepath.Separator) // so that a link to a directory is followed
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !slices.Contains([]string{".yaml", ".yml", ".template", ".json", ".hot"}, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		ok, err := isTemplate(path)
		if ok {
			templates = append(templates, path)
		}
		return err
	})
	return templates, err
}

// isTemplate goes by the text, so that a template that does not parse is still found.
func isTemplate(path string) (bool, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false, nil // a dangling link is no template
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	const searched = 1 << 20
	text, err := io.ReadAll(io.LimitReader(file, searched))
	const key = "heat_template_version"
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(bytes.TrimLeft(line, "\ufeff \t{'"), []byte(key)) || bytes.Contains(line, []byte(`"`+key+`"`)) {
			return true, err
		}
	}
	return false, err
}
