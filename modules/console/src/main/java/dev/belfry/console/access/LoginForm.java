package dev.belfry.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.html.HtmlEscapers;
import dev.belfry.console.http.Replies;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The one page that a stranger sees. It loads nothing, since nothing else is open to them. */
final class LoginForm {
  private static final String STYLE = Replies.resource(LoginForm.class, "login.css");
  private static final String PAGE =
      Replies.resource(LoginForm.class, "login.html").replace("{style}", STYLE);
  private static final String POLICY =
      "default-src 'none'; style-src 'sha256-%s'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
          .formatted(Base64.getEncoder()
              .encodeToString(Hashing.sha256().hashString(STYLE, UTF_8).asBytes()));

  private LoginForm() {}

  /** Where to go after logging in: the wanted page if it is one, and never another site. */
  static String destination(@Nullable String wanted) {
    return wanted != null && wanted.matches("/system/console/(?!logout)[\\w-]{1,64}")
        ? wanted
        : "/";
  }

  static void send(
      HttpServletResponse response, int status, String problem, @Nullable String wanted)
      throws IOException {
    response.setHeader("Content-Security-Policy", POLICY);
    Replies.send(
        response,
        status,
        "text/html",
        PAGE.replace("{next}", destination(wanted))
            .replace("{problem}", HtmlEscapers.htmlEscaper().escape(problem)));
  }
}
