package dev.belfry.console.web;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import dev.belfry.console.access.Login;
import dev.belfry.console.api.Endpoints;
import dev.belfry.console.http.Refusal;
import dev.belfry.console.http.Replies;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves what lies outside the Felix Web Console: data, assets, metrics and health. */
public final class Routes extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
  private static final String API = "/belfry/api/";
  private static final Pattern ASSET =
      Pattern.compile("/belfry/assets/((?:uplot/)?\\w+(?:\\.\\w+)*\\.(js|css|svg))");
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private final transient Supplier<Optional<Belfry>> engine;
  private final transient Endpoints endpoints;

  public Routes(Supplier<Optional<Belfry>> engine, Endpoints endpoints) {
    this.engine = engine;
    this.endpoints = endpoints;
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      request.setCharacterEncoding("UTF-8");
      route(request, response);
    } catch (Refusal refusal) {
      Replies.json(response, refusal.status(), refusal.body());
    } catch (BelfryException e) {
      Refusal refusal = Refusal.of(e, Map.of());
      Replies.json(response, refusal.status(), refusal.body());
    } catch (IOException | RuntimeException e) {
      if (!response.isCommitted()) {
        LOG.warn("the console could not answer " + request.getRequestURI(), e);
        Replies.json(response, 500, Map.of("error", "The request failed: " + e));
      }
    }
  }

  private void route(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = request.getRequestURI();
    Login login = Login.of(request);
    Matcher asset = ASSET.matcher(path);
    if (login != null && path.startsWith(API)) {
      Replies.json(
          response, 200, endpoints.answer(path.substring(API.length()), belfry(), login, request));
    } else if (request.getMethod().equals("POST")) {
      throw new Refusal(404, "There is nothing here to post to.");
    } else if (path.equals("/health")) {
      health(response);
    } else if (path.equals("/metrics")) {
      Replies.send(response, 200, Metrics.TYPE, Metrics.of(belfry()));
    } else if (path.equals("/") || path.equals("/login")) {
      Replies.redirect(response, Page.OVERVIEW.path());
    } else if (asset.matches() && Routes.class.getResource(asset.group(1)) != null) {
      Replies.send(
          response,
          200,
          TYPES.getOrDefault(asset.group(2), "text/plain"),
          Replies.resource(Routes.class, asset.group(1)));
    } else {
      throw new Refusal(404, "There is nothing here.");
    }
  }

  private void health(HttpServletResponse response) throws IOException {
    Report components = engine
        .get()
        .map(belfry -> belfry.management().health())
        .orElseGet(() -> Report.builder("component", "health", "reason")
            .row("engine", "down", "not running")
            .build());
    List<String> levels = IntStream.range(0, components.rows().size())
        .mapToObj(row -> String.valueOf(components.get(row, "health")))
        .toList();
    String worst =
        levels.contains("down") ? "down" : levels.contains("degraded") ? "degraded" : "up";
    Replies.json(
        response,
        worst.equals("down") ? 503 : 200,
        Map.of("health", worst, "components", components));
  }

  private Belfry belfry() {
    return engine
        .get()
        .orElseThrow(() -> new Refusal(503, "The engine is not running. See Bundles."));
  }
}
