// Package test holds the black-box suite. It builds the doorbuster binary, runs it as processes, and checks its promises
// over HTTP: on SQLite with one node and on MySQL with two. Every test ends with an audit.
//
// The harness is in the files named harness_*: a testShop is a database and its nodes, a request is what a client sends,
// and a reply is what it is told. The suite imports none of the product's packages, so it sees what users see.
package test
