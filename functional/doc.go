// Package functional holds the end-to-end tests. Each needs a build tag: functional for those
// against the lab, nodes for those that boot Kubernetes, and bench for the benchmarks.
package functional
