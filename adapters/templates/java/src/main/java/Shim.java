// Call your library in place of Gson, and delete an operation that it lacks. Never repair a document here.
// An exception is a refusal, but a NullPointerException, ClassCastException or IndexOutOfBoundsException is a crash.
// Throw Worker.Unsupported where the library has no call for a question or an addition.

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

public final class Shim {
  private static final Gson GSON = new GsonBuilder().setStrictness(Strictness.STRICT).serializeNulls().create();

  private static JsonObject load(byte[] document) {
    JsonObject vcon = GSON.fromJson(new String(document, UTF_8), JsonObject.class);
    if (vcon == null) throw new IllegalArgumentException("a vCon is a JSON object");
    return vcon;
  }

  private static byte[] validate(byte[] document, JsonObject arguments) {
    load(document);
    return null;
  }

  private static byte[] roundtrip(byte[] document, JsonObject arguments) {
    return GSON.toJson(load(document)).getBytes(UTF_8);
  }

  /** The other questions of docs/operations.md also use `at`, `name` and `content`. */
  private static byte[] read(byte[] document, JsonObject arguments) {
    JsonObject vcon = load(document);
    String question = arguments.get("question").getAsString();
    if (!question.equals("uuid")) throw new Worker.Unsupported("there is no call for " + question);
    return GSON.toJson(vcon.get("uuid")).getBytes(UTF_8);
  }

  /** This adds only a party with a number. docs/operations.md has the other additions. */
  private static byte[] append(byte[] document, JsonObject arguments) {
    JsonObject vcon = load(document);
    JsonArray people = arguments.getAsJsonObject("addition").getAsJsonArray("people");
    if (people.isEmpty() || !people.get(0).getAsJsonObject().keySet().equals(Set.of("phone"))) {
      throw new Worker.Unsupported("there is no call that adds this");
    }
    var party = new JsonObject();
    party.add("tel", people.get(0).getAsJsonObject().get("phone"));
    if (!vcon.has("parties")) vcon.add("parties", new JsonArray());
    vcon.getAsJsonArray("parties").add(party);
    return GSON.toJson(vcon).getBytes(UTF_8);
  }

  public static void main(String[] arguments) throws IOException {
    Worker.serve(
        "0.1",
        Map.of("validate", Shim::validate, "roundtrip", Shim::roundtrip, "read", Shim::read, "append", Shim::append));
  }
}
