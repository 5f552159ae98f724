package console

import "testing"

func TestFitWidths(t *testing.T) {
	widths := []int{36, 200}
	if configs := fitWidths(widths, 100); len(configs) != 1 || configs[0].Number != 2 || configs[0].WidthMax != 57 {
		t.Errorf("100 columns: %+v", configs)
	}
	if configs := fitWidths(widths, 40); len(configs) != 1 || configs[0].WidthMax != 36 {
		t.Errorf("a UUID must stay whole: %+v", configs)
	}
	if configs := fitWidths(widths, 0); configs != nil {
		t.Errorf("a pipe is not wrapped: %+v", configs)
	}
}
