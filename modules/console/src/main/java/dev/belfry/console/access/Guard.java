package dev.belfry.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.console.http.Refusal;
import dev.belfry.console.http.Replies;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whether a request on the console's port goes any further. Thread-safe. */
public class Guard implements Filter {
  /** Room for the longest payload, with every byte percent-encoded. */
  public static final int MAX_FORM_BYTES = 4 << 20;

  private static final int MAX_LOGIN_BYTES = 8 << 10;
  private static final int MAX_UPLOAD_BYTES = 64 << 20;

  /** Felix's pages need their inline scripts. Belfry's replace this with a strict policy. */
  private static final String POLICY =
      "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval';"
          + " style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none';"
          + " base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

  private static final Set<String> FORM_FETCH = Set.of("post", "create", "ts");

  private final Logins logins;
  private final Provenance provenance;

  /** Has the port in it, because browsers share cookies among a host's ports. */
  private final String cookieName;

  public Guard(Supplier<Optional<Belfry>> engine, Set<String> hostNames, int port) {
    this.logins = new Logins(engine);
    this.provenance = new Provenance(hostNames);
    this.cookieName = "belfry_" + port;
  }

  /** Refuses a change that does not carry its login's token. */
  public static void checkToken(HttpServletRequest request, Login login) {
    String given = requireNonNullElse(request.getHeader("X-CSRF-Token"), "");
    if (!MessageDigest.isEqual(given.getBytes(UTF_8), login.token().getBytes(UTF_8))) {
      throw new Refusal(403, "The X-CSRF-Token header is missing or stale. Reload the page.");
    }
  }

  @Override
  public final void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) in;
    HttpServletResponse response = (HttpServletResponse) out;
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cache-Control", "no-store");
    try {
      if (!admit(request, response)) {
        return;
      }
    } catch (Refusal refusal) {
      refuse(response, refusal);
      return;
    } catch (BelfryException e) {
      refuse(response, new Refusal(503, "The users cannot be read just now (" + e.code() + ")."));
      return;
    }
    chain.doFilter(request, response);
  }

  /** False if the request has been answered here. */
  private boolean admit(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    provenance.check(request);
    boolean read = Provenance.isRead(request);
    if (!read && !request.getMethod().equals("POST")) {
      response.setHeader("Allow", "GET, HEAD, POST");
      throw new Refusal(405, "The console takes GET, HEAD and POST.");
    }
    // Exceptions go by the path as sent, so that no other spelling of a path can be one.
    String path = request.getRequestURI();
    if (read && path.equals("/health")) {
      return true;
    }
    if (!read && path.equals("/login")) {
      checkSize(request, MAX_LOGIN_BYTES);
      logIn(request, response);
      return false;
    }
    Login login = findLogin(request);
    if (login == null && read && path.equals("/metrics")) {
      response.setHeader("WWW-Authenticate", "Basic realm=\"Belfry\", charset=\"UTF-8\"");
      verifyBasic(request);
      response.setHeader("WWW-Authenticate", null);
      return true;
    }
    if (login == null) {
      response.setHeader("WWW-Authenticate", "Cookie realm=\"Belfry\", form-action=\"/login\"");
      if (read && String.valueOf(request.getHeader("Accept")).contains("text/html")) {
        LoginForm.send(response, 401, "", path);
        return false;
      }
      throw new Refusal(401, "Log in first.");
    }
    boolean form = String.valueOf(request.getContentType()).contains("x-www-form-urlencoded");
    checkSize(request, form ? MAX_FORM_BYTES : MAX_UPLOAD_BYTES);
    // Felix's configuration page takes a GET with "post" for a POST, and fetches its forms so.
    if (read
        && request.getParameter("post") != null
        && !FORM_FETCH.containsAll(request.getParameterMap().keySet())) {
      throw new Refusal(405, "A change needs POST.");
    }
    if (!read && path.equals("/logout")) {
      checkToken(request, login);
      logins.end(login);
      response.addHeader("Set-Cookie", cookieName + "=; Path=/; Max-Age=0");
      Replies.json(response, 200, Map.of());
      return false;
    }
    request.setAttribute(Login.ATTRIBUTE, login);
    return true;
  }

  private void logIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
    request.setCharacterEncoding("UTF-8");
    String next = request.getParameter("next");
    try {
      Login login = logins.begin(logins.verify(
          request.getRemoteAddr(),
          requireNonNullElse(request.getParameter("user"), ""),
          requireNonNullElse(request.getParameter("password"), "")));
      boolean behindTls = request.getHeader("Origin").startsWith("https:");
      response.addHeader(
          "Set-Cookie",
          "%s=%s; Path=/; HttpOnly; SameSite=Strict%s"
              .formatted(cookieName, login.cookie, behindTls ? "; Secure" : ""));
      Replies.redirect(response, LoginForm.destination(next));
    } catch (Refusal refusal) {
      adviseRetry(response, refusal);
      LoginForm.send(response, refusal.status(), refusal.getMessage(), next);
    } catch (BelfryException e) {
      LoginForm.send(response, 503, "The users cannot be read just now (" + e.code() + ").", next);
    }
  }

  private @Nullable Login findLogin(HttpServletRequest request) {
    for (Cookie cookie : requireNonNullElse(request.getCookies(), new Cookie[0])) {
      if (cookie.getName().equals(cookieName)) {
        return logins.find(cookie.getValue());
      }
    }
    return null;
  }

  private void verifyBasic(HttpServletRequest request) {
    String header = requireNonNullElse(request.getHeader("Authorization"), "");
    String[] parts = {};
    try {
      if (header.regionMatches(true, 0, "Basic ", 0, 6)) {
        parts = new String(Base64.getDecoder().decode(header.substring(6).strip()), UTF_8)
            .split(":", 2);
      }
    } catch (IllegalArgumentException e) {
      throw new Refusal(401, "The Authorization header is not Base64.");
    }
    if (parts.length < 2) {
      throw new Refusal(401, "Give an administrator's name and password by HTTP Basic.");
    }
    logins.verify(request.getRemoteAddr(), parts[0], parts[1]);
  }

  private static void checkSize(HttpServletRequest request, int maxBytes) {
    if (request.getHeader("Transfer-Encoding") != null) {
      throw new Refusal(411, "A request's body needs a Content-Length.");
    }
    if (request.getContentLengthLong() > maxBytes) {
      throw new Refusal(
          413,
          "The request has %d bytes, and the limit is %d."
              .formatted(request.getContentLengthLong(), maxBytes));
    }
  }

  /** Felix's pages show an error's body as markup, so these never repeat what was sent. */
  private static void refuse(HttpServletResponse response, Refusal refusal) throws IOException {
    adviseRetry(response, refusal);
    Replies.json(response, refusal.status(), Map.of("error", refusal.getMessage()));
  }

  private static void adviseRetry(HttpServletResponse response, Refusal refusal) {
    if (refusal.status() == 429) {
      response.setHeader("Retry-After", "6");
    }
  }
}
