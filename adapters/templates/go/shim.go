// Call your library in place of encoding/json, and delete an operation that it lacks. Never repair a document here.
// An error is a refusal, and a panic is a crash.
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

func main() {
	Serve("0.1", map[string]Operation{"validate": validate, "roundtrip": roundtrip})
}
