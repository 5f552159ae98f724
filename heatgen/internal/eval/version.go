package eval

import "slices"

// Version is a HOT version, named by its date. Versions compare as strings.
type Version string

// The versions in which the language changed.
const (
	Icehouse Version = "2013-05-23"
	Juno     Version = "2014-10-16"
	Kilo     Version = "2015-04-30"
	Liberty  Version = "2015-10-15"
	Mitaka   Version = "2016-04-08"
	Newton   Version = "2016-10-14"
	Ocata    Version = "2017-02-24"
	Pike     Version = "2017-09-01"
	Queens   Version = "2018-03-02"
	Rocky    Version = "2018-08-31"
	Wallaby  Version = "2021-04-16"
)

var (
	versions = []Version{Icehouse, Juno, Kilo, Liberty, Mitaka, Newton, Ocata, Pike, Queens, Rocky, Wallaby}
	// releases are the aliases of the last versions.
	releases = []string{"newton", "ocata", "pike", "queens", "rocky", "wallaby"}
)

// LookupVersion returns the version that a date or a release name stands for.
func LookupVersion(name string) (Version, bool) {
	if i := slices.Index(releases, name); i >= 0 {
		return versions[len(versions)-len(releases)+i], true
	}
	return Version(name), slices.Contains(versions, Version(name))
}

// VersionNames returns what heat_template_version may be.
func VersionNames() []string {
	var names []string
	for _, v := range versions {
		names = append(names, string(v))
	}
	return append(names, releases...)
}
