package dev.belfry.console.osgi;

import com.google.common.base.Splitter;
import com.google.common.html.HtmlEscapers;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.api.Settings;
import dev.belfry.console.access.Login;
import dev.belfry.console.http.Replies;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Dictionary;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.servlet.whiteboard.Preprocessor;

/**
 * Takes the saving of Felix's form for {@code dev.belfry} to the engine. Configuration Admin would
 * store anything, and tell the engine only after the page had reported success.
 */
record FelixSettingsForm(Supplier<Optional<Belfry>> engine, ConfigurationAdmin admin)
    implements Preprocessor {
  private static final String PID = "dev.belfry";

  @Override
  public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) in;
    Belfry belfry = engine.get().orElse(null);
    if (belfry == null
        || Login.of(request) == null
        || !request.getMethod().equals("POST")
        || !request.getRequestURI().equals("/system/console/configMgr/" + PID)
        || request.getParameter("apply") == null
        || request.getParameter("propertylist") == null) {
      chain.doFilter(in, out);
      return;
    }
    HttpServletResponse response = (HttpServletResponse) out;
    try {
      Management management = belfry.management();
      Replies.json(response, 200, management.changeSettings(edits(request, management.settings())));
    } catch (BelfryException e) {
      // The page shows an error's body as markup.
      Replies.send(response, 400, "text/html", HtmlEscapers.htmlEscaper().escape(e.getMessage()));
    }
  }

  /** The form posts every field, whether or not it was touched. */
  private Settings edits(HttpServletRequest request, Report inForce) throws IOException {
    Map<Object, Object> shown = new HashMap<>();
    for (int row = 0; row < inForce.rows().size(); row++) {
      shown.put(
          String.valueOf(inForce.get(row, "name")), String.valueOf(inForce.get(row, "value")));
    }
    Dictionary<String, Object> configured = admin.getConfiguration(PID, "?").getProperties();
    if (configured != null) {
      shown.putAll(FrameworkUtil.asMap(configured));
    }
    Settings edits = Settings.defaults();
    for (String key : Splitter.on(',').split(request.getParameter("propertylist"))) {
      String value = request.getParameter(key);
      if (value != null && !value.equals(String.valueOf(shown.get(key)))) {
        edits = edits.with(key, value);
      }
    }
    return edits;
  }
}
