// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate nearest to word, or "" if none is near enough to be a typo.
func Closest(word string, candidates []string) string {
	best, bestDistance := "", max(2, len(word)/4)+1
	word = strings.ToLower(word)
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); gap > bestDistance || -gap > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate))
		if distance >= len(word) {
			continue
		}
		if distance < bestDistance || (distance == bestDistance && best != "" && candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` for the end of a message, or "" if nothing is near.
func Hint(word string, candidates []string) string {
	if closest := Closest(word, candidates); closest != "" {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}
