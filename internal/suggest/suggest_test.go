package suggest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"kube_tag", "octavia_provider", "id", "pool_b", "pool_a"}
	for word, want := range map[string]string{
		"kube_tga":        `; did you mean "kube_tag"?`,
		"KUBE_TAG":        `; did you mean "kube_tag"?`,
		"octavia-provder": `; did you mean "octavia_provider"?`,
		"pool_c":          `; did you mean "pool_a"?`,
		"xy":              "",
		"something_else":  "",
	} {
		if got := Hint(word, names); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}
