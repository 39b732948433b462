// The worker protocol of vcon-conformance, version 1. There is nothing to change here.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
)

// Arguments holds what the operations are given besides the document. Keys and certificates are PEM.
type Arguments struct {
	Key, Certificate, Anchor, Draft, To, Type string
	Question, At, Name, Content, Way          string
	Chain, Remove                             []string
	Analysis, Addition                        json.RawMessage
}

// Operation returns errors.ErrUnsupported where the library has no means for one question, scenario or change.
type Operation func(document []byte, arguments Arguments) ([]byte, error)

type call struct {
	ID        int
	Operation string
	Document  []byte
	Arguments Arguments
}

type reply struct {
	ID       int    `json:"id"`
	Outcome  string `json:"outcome"`
	Document []byte `json:"document"`
	Message  string `json:"message"`
}

func answer(operation Operation, asked call) (result reply) {
	defer func() {
		if cause := recover(); cause != nil {
			result = reply{asked.ID, "crash", nil, fmt.Sprint("panic: ", cause)}
		}
	}()
	document, err := operation(asked.Document, asked.Arguments)
	switch {
	case err == nil:
		return reply{asked.ID, "ok", document, ""}
	case errors.Is(err, errors.ErrUnsupported):
		return reply{asked.ID, "unsupported", nil, err.Error()}
	}
	return reply{asked.ID, "refused", nil, err.Error()}
}

// Serve answers calls until its input ends.
func Serve(version string, operations map[string]Operation) {
	calls, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	names := []string{}
	for name := range operations {
		names = append(names, name)
	}
	for {
		var asked call
		if err := calls.Decode(&asked); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		var said any = map[string]any{"protocol": 1, "operations": names, "version": version, "runtime": runtime.Version()}
		if asked.Operation != "start" {
			said = answer(operations[asked.Operation], asked)
		}
		if err := replies.Encode(said); err != nil {
			log.Fatal(err)
		}
	}
}
