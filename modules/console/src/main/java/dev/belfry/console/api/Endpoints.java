package dev.belfry.console.api;

import static java.util.Map.entry;

import dev.belfry.api.Belfry;
import dev.belfry.console.access.Guard;
import dev.belfry.console.access.Login;
import dev.belfry.console.http.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** What the pages can ask for by GET, and do by POST. Thread-safe. */
public final class Endpoints implements AutoCloseable {
  private interface Endpoint {
    Object answer(Call call) throws IOException;
  }

  private final Tails tails = new Tails();
  private final Swaps swaps = new Swaps();
  private final Queries queries = new Queries();
  private final Map<String, Endpoint> reads;
  private final Map<String, Endpoint> changes;

  /** {@code stateOfJar} tells what has become of a jar in the deploy folder. */
  public Endpoints(Function<Path, String> stateOfJar) {
    Uploads uploads = new Uploads(stateOfJar);
    reads = Map.ofEntries(
        entry("overview", Views::overview),
        entry("notify", Views::notifications),
        entry("channels", Views::channels),
        entry("sessions", Views::sessions),
        entry("databases", call -> call.belfry().databases()),
        entry("indexes", Indexes::list),
        entry("tail", tails::read),
        entry("retained", RetainedChannels::list),
        entry(
            "plugins",
            call -> Map.of(
                "plugins", call.management().plugins(),
                "swaps", swaps.report(),
                "jars", uploads.list(call))));
    changes = Map.ofEntries(
        entry("send", Endpoints::send),
        entry("cancel", call -> done(call, call.management().cancel(call.session()))),
        entry("disconnect", call -> done(call, call.management().disconnect(call.session()))),
        entry("tail-start", tails::start),
        entry("tail-stop", tails::stop),
        entry("channel-create", RetainedChannels::create),
        entry("channel-drop", RetainedChannels::drop),
        entry("subscription-drop", RetainedChannels::dropSubscription),
        entry("check", Indexes::check),
        entry("query", queries::run),
        entry("query-cancel", queries::cancel),
        entry("swap", swaps::start),
        entry("swap-cancel", swaps::cancel),
        entry("upload", uploads::add),
        entry("upload-remove", uploads::remove));
  }

  /** The value to send as JSON. */
  public Object answer(String name, Belfry belfry, Login login, HttpServletRequest request)
      throws IOException {
    boolean change = request.getMethod().equals("POST");
    Endpoint endpoint = (change ? changes : reads).get(name);
    if (endpoint == null) {
      throw (change ? reads : changes).containsKey(name)
          ? new Refusal(405, change ? "This is read by GET." : "A change needs POST.")
          : new Refusal(404, "There is nothing here.");
    }
    if (change) {
      Guard.checkToken(request, login);
    }
    return endpoint.answer(new Call(belfry, login, request));
  }

  @Override
  public void close() {
    tails.close();
    swaps.close();
    queries.close();
  }

  private static Object send(Call call) {
    call.database().write(tx -> tx.publish(call.text("channel"), call.optional("payload")));
    return Map.of();
  }

  private static Object done(Call call, boolean found) {
    if (!found) {
      throw new Refusal(404, "Session " + call.session() + " has already ended.");
    }
    return Map.of();
  }
}
