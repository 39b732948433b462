// Call your library in place of encoding/json, and delete an operation that it lacks. Never repair a document here.
// An error is a refusal, and a panic is a crash.
// Return errors.ErrUnsupported where the library has no call for a question or an addition.
package main

import (
	"encoding/json"
	"errors"
)

func load(document []byte) (vcon map[string]json.RawMessage, err error) {
	if err = json.Unmarshal(document, &vcon); err == nil && vcon == nil {
		err = errors.New("a vCon is a JSON object")
	}
	return vcon, err
}

func validate(document []byte, _ Arguments) ([]byte, error) {
	_, err := load(document)
	return nil, err
}

func roundtrip(document []byte, _ Arguments) ([]byte, error) {
	vcon, err := load(document)
	if err != nil {
		return nil, err
	}
	return json.Marshal(vcon)
}

// The other questions of docs/operations.md also use At, Name and Content.
func read(document []byte, given Arguments) ([]byte, error) {
	vcon, err := load(document)
	if err == nil && given.Question != "uuid" {
		err = errors.ErrUnsupported
	}
	return vcon["uuid"], err
}

// This adds only a party with a number. docs/operations.md has the other additions.
func appendTo(document []byte, given Arguments) ([]byte, error) {
	vcon, err := load(document)
	if err != nil {
		return nil, err
	}
	var addition struct{ People []map[string]any }
	if err := json.Unmarshal(given.Addition, &addition); err != nil {
		return nil, err
	}
	if len(addition.People) != 1 || len(addition.People[0]) != 1 || addition.People[0]["phone"] == nil {
		return nil, errors.ErrUnsupported
	}
	// Replace the rest by your library's call, and leave a missing array to the library.
	var parties []any
	if held, has := vcon["parties"]; has {
		if err := json.Unmarshal(held, &parties); err != nil {
			return nil, err
		}
	}
	if vcon["parties"], err = json.Marshal(append(parties, map[string]any{"tel": addition.People[0]["phone"]})); err != nil {
		return nil, err
	}
	return json.Marshal(vcon)
}

func main() {
	Serve("0.1", map[string]Operation{"validate": validate, "roundtrip": roundtrip, "read": read, "append": appendTo})
}
