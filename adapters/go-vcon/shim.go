// go-vcon through its public calls, served by the Go template's worker.go. Arguments: VERSION SCENARIO_WORDS.
package main

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/robjsliwa/go-vcon/pkg/vcon"
)

type object = map[string]any

var words map[string]map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func der(text string) []byte {
	block, _ := pem.Decode([]byte(text))
	return block.Bytes
}

func unsupported(reason any) error {
	return fmt.Errorf("%w: %v", errors.ErrUnsupported, reason)
}

func saved(v *vcon.VCon, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return []byte(v.ToJSON()), nil
}

func validate(document []byte, _ Arguments) ([]byte, error) {
	v, err := vcon.BuildFromJSON(string(document))
	if err != nil {
		return nil, err
	}
	return nil, v.Validate()
}

func roundtrip(document []byte, _ Arguments) ([]byte, error) {
	return saved(vcon.BuildFromJSON(string(document)))
}

func signed(v *vcon.VCon, given Arguments) ([]byte, error) {
	var chain []*x509.Certificate
	for _, link := range given.Chain {
		chain = append(chain, must(x509.ParseCertificate(der(link))))
	}
	form, err := v.Sign(must(x509.ParsePKCS8PrivateKey(der(given.Key))).(crypto.Signer), chain)
	if err != nil {
		return nil, err
	}
	return json.Marshal(form.JSON)
}

func sign(document []byte, given Arguments) ([]byte, error) {
	v, err := vcon.BuildFromJSON(string(document))
	if err != nil {
		return nil, err
	}
	return signed(v, given)
}

func verified(document []byte, given Arguments) (*vcon.VCon, error) {
	var form vcon.SignedVCon
	if err := json.Unmarshal(document, &form.JSON); err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(given.Anchor))
	return form.Verify(roots)
}

func verify(document []byte, given Arguments) ([]byte, error) {
	return saved(verified(document, given))
}

func encrypt(document []byte, given Arguments) ([]byte, error) {
	var form vcon.SignedVCon
	if err := json.Unmarshal(document, &form.JSON); err != nil {
		return nil, err
	}
	key := must(x509.ParseCertificate(der(given.Certificate))).PublicKey
	encrypted, err := form.Encrypt([]jose.Recipient{{Algorithm: jose.RSA_OAEP, Key: key}})
	if err != nil {
		return nil, err
	}
	return json.Marshal(encrypted.JSON)
}

func decrypt(document []byte, given Arguments) ([]byte, error) {
	var form vcon.EncryptedVCon
	if err := json.Unmarshal(document, &form.JSON); err != nil {
		return nil, err
	}
	key, isRSA := must(x509.ParsePKCS8PrivateKey(der(given.Key))).(*rsa.PrivateKey)
	if !isRSA {
		return nil, unsupported("Decrypt takes an RSA key")
	}
	inner, err := form.Decrypt(key)
	if err != nil {
		return nil, err
	}
	return json.Marshal(inner)
}

func hash(document []byte, _ Arguments) ([]byte, error) {
	return []byte(vcon.ComputeSHA512(document).String()), nil
}

// source is the vCon that a new version is made from.
func source(document []byte, given Arguments) (*vcon.VCon, error) {
	if form, _ := vcon.DetectForm(document); form == vcon.VConFormSigned {
		return verified(document, given)
	}
	return vcon.BuildFromJSON(string(document))
}

// add fills one of the library's structs and adds it, unless the struct has no place for a value.
func add[T any](to func(T) int, fields any) error {
	var item T
	decoder := json.NewDecoder(bytes.NewReader(must(json.Marshal(fields))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&item); err != nil {
		return unsupported(err)
	}
	to(item)
	return nil
}

func amend(document []byte, given Arguments) ([]byte, error) {
	v, err := source(document, given)
	if err != nil {
		return nil, err
	}
	return saved(v.Amend(func(next *vcon.VCon) error { return add(next.AddAnalysis, given.Analysis) }))
}

// placeOf follows a JSON Pointer through the library's structs. The result is invalid if no field holds it.
func placeOf(v *vcon.VCon, pointer string) reflect.Value {
	place := reflect.ValueOf(v)
	for _, step := range strings.Split(pointer, "/")[1:] {
		if place = reflect.Indirect(place); place.Kind() == reflect.Slice {
			place = place.Index(must(strconv.Atoi(step)))
		} else if place.Kind() == reflect.Struct {
			fields := place.Type()
			place = place.FieldByNameFunc(func(name string) bool {
				field, _ := fields.FieldByName(name)
				return strings.Split(field.Tag.Get("json"), ",")[0] == step
			})
		} else {
			return reflect.Value{}
		}
	}
	return place
}

// valueAt is what a pointer names, or nil.
func valueAt(v *vcon.VCon, pointer string) any {
	if place := reflect.Indirect(placeOf(v, pointer)); place.IsValid() {
		return place.Interface()
	}
	return nil
}

func seconds(date time.Time) float64 {
	return float64(date.UnixMicro()) / 1e6
}

// transferRole looks up the party or the call that has a role in a transfer.
func transferRole(v *vcon.VCon, at, role string) (any, error) {
	if role == "target" {
		role = "target_dialog"
	}
	var index int
	switch found := valueAt(v, at+"/"+role).(type) {
	case int:
		index = found
	case vcon.IntOrSlice:
		indices := found.AsSlice()
		if len(indices) != 1 {
			return nil, unsupported("there is no call that picks one of several")
		}
		index = indices[0]
	default:
		return nil, nil
	}
	if strings.HasPrefix(role, "transfer") {
		return v.Parties[index].Tel, nil
	}
	return v.Dialog[index].Duration, nil
}

func answerTo(v *vcon.VCon, given Arguments) (any, error) {
	switch given.Question {
	case "uuid":
		return v.UUID, nil
	case "instant":
		if date, is := valueAt(v, given.At+"/"+given.Name).(time.Time); is {
			return seconds(date), nil
		}
	case "body", "json-body":
		if attachment, is := valueAt(v, given.At).(vcon.Attachment); is {
			body, err := attachment.GetBody()
			if err != nil || given.Question == "json-body" {
				return body, err
			}
			return hex.EncodeToString([]byte(body.(string))), nil
		}
	case "hash":
		// There is no call that checks given bytes against a list of several.
		if hashes, _ := valueAt(v, given.At+"/content_hash").(vcon.ContentHashList); len(hashes) == 1 {
			return hashes.First().Verify(must(hex.DecodeString(given.Content))), nil
		}
	case "originator":
		// Zero also stands for an originator that is left out, and there is no call for the one that is then implied.
		if index, _ := valueAt(v, given.At+"/originator").(int); index != 0 {
			return v.Parties[index].Tel, nil
		}
	case "transfer":
		return transferRole(v, given.At, given.Name)
	case "event":
		if event, is := valueAt(v, given.At).(vcon.PartyHistory); is {
			answer := object{"type": event.Event, "party": v.Parties[event.Party].Tel, "time": seconds(event.Time)}
			if event.Button != "" {
				answer["button"] = event.Button
			}
			return answer, nil
		}
	case "tag":
		if value := v.GetTag(given.Name); value != "" {
			return value, nil
		}
		return nil, nil
	}
	return nil, unsupported("there is no call for " + given.Question + " there")
}

func read(document []byte, given Arguments) ([]byte, error) {
	v, err := vcon.BuildFromJSON(string(document))
	if err != nil {
		return nil, err
	}
	found, err := answerTo(v, given)
	if err != nil {
		return nil, err
	}
	return json.Marshal(found)
}

// erase sets what a pointer names to its zero value, so an element keeps its place.
func erase(v *vcon.VCon, pointer string) error {
	place := placeOf(v, pointer)
	if !place.IsValid() {
		return unsupported("no field holds " + pointer)
	}
	place.SetZero()
	if place.Kind() == reflect.Struct && string(must(json.Marshal(place.Interface()))) != "{}" {
		return unsupported("the library has no placeholder for " + pointer)
	}
	return nil
}

func redact(document []byte, given Arguments) ([]byte, error) {
	v, err := source(document, given)
	if err != nil {
		return nil, err
	}
	v, err = v.Redact(given.Type, func(next *vcon.VCon) (err error) {
		for _, pointer := range given.Remove {
			err = errors.Join(err, erase(next, pointer))
		}
		return err
	})
	if err == nil && given.Key != "" {
		return signed(v, given)
	}
	return saved(v, err)
}

// fieldsOf puts a part of a scenario under the names of the library's fields.
func fieldsOf(told object, part string) object {
	fields := object{}
	for word, value := range told {
		if name, isRenamed := words[part][word]; isRenamed {
			word = name
		}
		fields[word] = value
	}
	if events, has := fields["party_history"].([]any); has {
		for index, event := range events {
			events[index] = fieldsOf(event.(object), "events")
		}
	}
	if part == "exchanges" {
		fields["type"] = words["types"][told["kind"].(string)]
	}
	if content, has := fields["content"].(object); has {
		delete(fields, "content")
		for name, value := range withBody(fieldsOf(content, "content")) {
			fields[name] = value
		}
	}
	return fields
}

func withBody(content object) object {
	text, _ := content["text"].(string)
	data, body, encoding := []byte(text), any(text), "none"
	if digits, has := content["hex"].(string); has {
		data = must(hex.DecodeString(digits))
		body, encoding = base64.RawURLEncoding.EncodeToString(data), "base64url"
	} else if value, has := content["json"]; has {
		// The library's bodies are strings, as in core-02.
		body, encoding = string(must(json.Marshal(value))), "json"
	}
	for _, word := range []string{"text", "hex", "json"} {
		delete(content, word)
	}
	if content["url"] != nil {
		content["content_hash"] = vcon.ComputeSHA512(data).String()
	} else {
		content["body"], content["encoding"] = body, encoding
	}
	return content
}

func addAll[T any](to func(T) int, told []object, part string, terse bool) (err error) {
	for _, each := range told {
		fields := fieldsOf(each, part)
		if terse && fields["encoding"] != "base64url" {
			delete(fields, "encoding")
		}
		err = errors.Join(err, add(to, fields))
	}
	return err
}

type scenario struct {
	Format                             string
	Version                            int
	Terse                              bool
	Extensions, Critical               []string
	Subject, Host                      string
	Created, Saved                     *time.Time
	People, Exchanges, Files, Analyses []object
	Tags                               []struct{ Name, Value string }
}

func (story *scenario) decode(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(story); err != nil {
		return unsupported(err)
	}
	return nil
}

// addTheRest adds all but the people.
func addTheRest(v *vcon.VCon, story scenario, way string) error {
	for _, exchange := range story.Exchanges {
		if exchange["at"] == nil {
			return unsupported("Dialog demands a start")
		}
	}
	var refused error
	addDialog := func(dialog vcon.Dialog) int {
		if way == "AddInlineData" && dialog.Body != "" {
			body, name, mediaType := dialog.Body, dialog.Filename, dialog.MediaType
			dialog.Body, dialog.Filename, dialog.MediaType = "", "", ""
			refused = errors.Join(refused, dialog.AddInlineData(body, name, mediaType))
		}
		return v.AddDialog(dialog)
	}
	err := errors.Join(
		addAll(addDialog, story.Exchanges, "exchanges", story.Terse),
		addAll(v.AddAttachment, story.Files, "files", story.Terse),
		addAll(v.AddAnalysis, story.Analyses, "analyses", story.Terse),
	)
	for _, tag := range story.Tags {
		v.AddTag(tag.Name, tag.Value)
	}
	return errors.Join(err, refused)
}

func build(document []byte, given Arguments) ([]byte, error) {
	// New demands the host name of the application that calls it.
	story := scenario{Host: "example.com"}
	if err := story.decode(document); err != nil {
		return nil, err
	}
	v := vcon.New(story.Host)
	v.Subject, v.UpdatedAt = story.Subject, story.Saved
	v.Extensions, v.Critical = story.Extensions, story.Critical
	if story.Created != nil {
		v.CreatedAt = *story.Created
	}
	err := addAll(v.AddParty, story.People, "people", false)
	if err == nil && story.Saved != nil {
		v, err = vcon.BuildFromJSON(v.ToJSON())
	}
	if err != nil {
		return nil, err
	}
	return saved(v, addTheRest(v, story, given.Way))
}

func appendTo(document []byte, given Arguments) ([]byte, error) {
	v, err := vcon.BuildFromJSON(string(document))
	if err != nil {
		return nil, err
	}
	var story scenario
	if err := story.decode(given.Addition); err != nil {
		return nil, err
	}
	return saved(v, errors.Join(addAll(v.AddParty, story.People, "people", false), addTheRest(v, story, given.Way)))
}

func main() {
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[2])), &words))
	Serve(os.Args[1], map[string]Operation{
		"validate": validate, "roundtrip": roundtrip, "read": read, "build": build, "append": appendTo, "sign": sign,
		"verify": verify, "encrypt": encrypt, "decrypt": decrypt, "hash": hash, "amend": amend, "redact": redact,
	})
}
