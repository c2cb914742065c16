package dev.belfry.console.web;

import com.google.common.html.HtmlEscapers;
import dev.belfry.console.access.Login;
import dev.belfry.console.http.Replies;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;

/** The pages. Their markup is fixed, and their scripts put all data in as text. */
public enum Page {
  OVERVIEW("Overview"),
  NOTIFY("Notify"),
  INDEXES("Indexes"),
  PLUGINS("Plugins"),
  SESSIONS("Sessions"),
  CLUSTER("Cluster"),
  SETTINGS("Settings");

  /** With trusted types required and none allowed, no script can turn a string into markup. */
  private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
      + " img-src 'self'; connect-src 'self'; form-action 'none'; base-uri 'none';"
      + " frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

  private final String title;

  Page(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Its name among the pages of the Felix Web Console. */
  public String label() {
    return "belfry-" + file();
  }

  public String path() {
    return "/system/console/" + label();
  }

  public void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
    Login login = Objects.requireNonNull(Login.of(request));
    response.setHeader("Content-Security-Policy", POLICY);
    Replies.send(
        response,
        200,
        "text/html",
        Replies.resource(Page.class, "frame.html")
            .replace("{content}", Replies.resource(Page.class, file() + ".html"))
            .replace("{title}", title)
            .replace("{page}", file())
            .replace(label() + "\">" + title, label() + "\" aria-current=\"page\">" + title)
            .replace("{token}", login.token())
            .replace("{user}", HtmlEscapers.htmlEscaper().escape(login.user())));
  }

  String file() {
    return title.toLowerCase(Locale.ROOT);
  }
}
