// The worker protocol of vcon-conformance, version 1. There is nothing to change here.

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Base64;
import java.util.Map;

final class Worker {
  interface Operation {
    byte[] apply(byte[] document, JsonObject arguments) throws Exception;
  }

  /** Throw this where the library has no means for one question, scenario or change. */
  static final class Unsupported extends RuntimeException {
    Unsupported(String message) {
      super(message);
    }
  }

  private record Call(long id, String operation, String document, JsonObject arguments) {}

  private record Reply(long id, String outcome, String document, String message) {}

  private static Reply answer(Operation operation, Call call) {
    try {
      byte[] result = operation.apply(Base64.getDecoder().decode(call.document), call.arguments);
      return new Reply(call.id, "ok", result == null ? null : Base64.getEncoder().encodeToString(result), "");
    } catch (Unsupported error) {
      return new Reply(call.id, "unsupported", null, error.toString());
    } catch (NullPointerException | ClassCastException | IndexOutOfBoundsException | Error error) {
      return new Reply(call.id, "crash", null, error.toString());
    } catch (Exception error) {
      return new Reply(call.id, "refused", null, error.toString());
    }
  }

  /** Answers calls until its input ends. */
  static void serve(String version, Map<String, Operation> operations) throws IOException {
    var gson = new Gson();
    var calls = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var replies = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    var runtime = "Java " + System.getProperty("java.version");
    var ready = Map.of("protocol", 1, "operations", operations.keySet(), "version", version, "runtime", runtime);
    for (String line; (line = calls.readLine()) != null; ) {
      Call call = gson.fromJson(line, Call.class);
      Object reply = call.operation.equals("start") ? ready : answer(operations.get(call.operation), call);
      // The first line break ends whatever Maven has printed.
      replies.println("\n" + gson.toJson(reply));
    }
  }
}
