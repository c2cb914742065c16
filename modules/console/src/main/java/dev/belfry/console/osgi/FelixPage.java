package dev.belfry.console.osgi;

import dev.belfry.console.web.Page;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.felix.webconsole.servlet.AbstractServlet;

/** A page of the Felix Web Console that brings its own frame, since Felix's has inline scripts. */
final class FelixPage extends AbstractServlet {
  private static final long serialVersionUID = 1;

  private final Page page;

  FelixPage(Page page) {
    this.page = page;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    page.send(request, response);
  }

  @Override
  public void renderContent(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    page.send(request, response);
  }
}
