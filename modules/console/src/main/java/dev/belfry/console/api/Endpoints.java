package dev.belfry.console.api;

import static java.util.Map.entry;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.console.access.Guard;
import dev.belfry.console.access.Login;
import dev.belfry.console.http.Refusal;
import dev.belfry.sql.session.SqlSession;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Map;

/** What the pages can ask for by GET, and do by POST. Thread-safe. */
public final class Endpoints implements AutoCloseable {
  private interface Endpoint {
    Object answer(Call call) throws IOException;
  }

  private final Tails tails = new Tails();
  private final LiveTables liveTables = new LiveTables();
  private final Swaps swaps = new Swaps();
  private final Queries queries = new Queries();
  private final Map<String, Endpoint> reads;
  private final Map<String, Endpoint> changes;

  public Endpoints(Launcher launcher) {
    Deployments deployments = new Deployments(launcher);
    reads = Map.ofEntries(
        entry("overview", Views::overview),
        entry("notify", Views::notifications),
        entry("channels", Views::channels),
        entry("sessions", Views::sessions),
        entry("cluster", Members::list),
        entry("databases", call -> call.belfry().databases()),
        entry("indexes", Indexes::list),
        entry("settings", call -> call.management().settings()),
        entry("query", queries::running),
        entry("tail", tails::read),
        entry("live", liveTables::read),
        entry("retained", RetainedChannels::list),
        entry(
            "plugins",
            call -> Map.of(
                "swaps", swaps.report(), // first, so that the plugins show how an ended one went
                "plugins", call.management().plugins(),
                "extensions", SqlSession.extensions(),
                "deployed", launcher.deployed())));
    changes = Map.ofEntries(
        entry("send", Endpoints::send),
        entry("cancel", call -> done(call, call.management().cancel(call.session()))),
        entry("disconnect", call -> done(call, call.management().disconnect(call.session()))),
        entry("tail-start", tails::start),
        entry("tail-stop", tails::stop),
        entry("live-start", liveTables::start),
        entry("live-stop", liveTables::stop),
        entry("channel-create", RetainedChannels::create),
        entry("channel-drop", RetainedChannels::drop),
        entry("subscription-drop", RetainedChannels::dropSubscription),
        entry("member-add", Members::add),
        entry("member-remove", Members::remove),
        entry("member-transfer", Members::transfer),
        entry("check", Indexes::check),
        entry("query", queries::run),
        entry("query-cancel", queries::cancel),
        entry("swap", swaps::start),
        entry("swap-cancel", swaps::cancel),
        entry("setting", Endpoints::changeSetting),
        entry("setting-reset", call -> call.management().resetSettings(call.text("name"))),
        entry("upload", deployments::upload),
        entry("install", deployments::install),
        entry("uninstall", deployments::uninstall),
        entry("rollback", deployments::rollBack));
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
    liveTables.close();
    swaps.close();
    queries.close();
  }

  private static Object send(Call call) {
    call.database().write(tx -> tx.publish(call.text("channel"), call.optional("payload")));
    return Map.of();
  }

  private static Object changeSetting(Call call) {
    return call.management()
        .changeSettings(Settings.of(Map.of(call.text("name"), call.text("value").strip())));
  }

  private static Object done(Call call, boolean found) {
    if (!found) {
      throw new Refusal(404, "Session " + call.session() + " has already ended.");
    }
    return Map.of();
  }
}
