package dev.belfry.console.access;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.belfry.console.http.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.Set;

/** Refuses requests that a page of another site has made a browser send. */
final class Provenance {
  private final Set<String> names;

  /** Takes the server's host names, in lower case. */
  Provenance(Set<String> names) {
    this.names = names;
  }

  static boolean isRead(HttpServletRequest request) {
    return request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
  }

  void check(HttpServletRequest request) {
    String host = request.getHeader("Host");
    if (host == null || !isOurs(host)) {
      throw new Refusal(
          403, "This Host is not the console's. Add its name to belfry.console_hosts.");
    }
    String origin = request.getHeader("Origin");
    if (origin == null
        ? !isRead(request)
        : !origin.equalsIgnoreCase("http://" + host)
            && !origin.equalsIgnoreCase("https://" + host)) {
      throw new Refusal(403, "The Origin header must be the console's own address.");
    }
    // Another port of this host is the "same site", so its pages could send the cookie.
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null
        && !site.equals("same-origin")
        && !site.equals("none")
        && !"navigate".equals(request.getHeader("Sec-Fetch-Mode"))) {
      throw new Refusal(403, "Other sites may link to the console, and not load from it.");
    }
  }

  /** Only a name can be pointed at this server by a stranger, so any address is accepted. */
  private boolean isOurs(String header) {
    try {
      String host = HostAndPort.fromString(header).getHost().toLowerCase(Locale.ROOT);
      return host.equals("localhost") || names.contains(host) || InetAddresses.isInetAddress(host);
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }
}
