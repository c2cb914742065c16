package dev.belfry.console.osgi;

import dev.belfry.console.access.Login;
import dev.belfry.console.web.Page;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.felix.webconsole.spi.SecurityProvider;
import org.jspecify.annotations.Nullable;

/** Replaces the Felix Web Console's own login: it admits exactly whom the guard has admitted. */
final class FelixSecurity implements SecurityProvider {
  @Override
  public @Nullable Object authenticate(HttpServletRequest request, HttpServletResponse response) {
    Login login = Login.of(request);
    if (login == null) {
      response.setStatus(HttpServletResponse.SC_FORBIDDEN);
      return null;
    }
    return login.user();
  }

  @Override
  public boolean authorize(Object user, String role) {
    return true;
  }

  /** Felix's link is a GET, so it leads to a page that asks and then posts. */
  @Override
  public void logout(HttpServletRequest request, HttpServletResponse response) {
    try {
      response.sendRedirect(Page.OVERVIEW.path() + "#logout");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
