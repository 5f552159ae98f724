package clustercmd

import "testing"

func TestShellWordKeepsAPathText(t *testing.T) {
	for path, want := range map[string]string{
		"/home/a/config":      "/home/a/config",
		"/my clusters/config": "'/my clusters/config'",
		"/$(id)/it's":         `'/$(id)/it'\''s'`,
	} {
		if got := shellWord(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
