package dev.belfry.console.api;

import dev.belfry.console.http.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Installs and removes bundles. The launcher tries each, and keeps it across restarts. */
record Deployments(Launcher launcher) {
  private static final Logger LOG = LoggerFactory.getLogger(Deployments.class);

  Object upload(Call call) throws IOException {
    Path jar = Files.createTempFile("belfry-upload-", ".jar");
    try {
      try (OutputStream out = Files.newOutputStream(jar)) {
        call.request().getInputStream().transferTo(out);
      }
      return ask(call, "install", Map.of("file", jar.toString(), "title", call.text("file")));
    } finally {
      Files.delete(jar);
    }
  }

  Object install(Call call) {
    return ask(
        call,
        "install",
        Map.of(
            "coordinates",
            call.text("coordinates").strip(),
            "repositories",
            call.optional("repository")));
  }

  Object uninstall(Call call) {
    return ask(call, "uninstall", Map.of("name", call.text("name")));
  }

  Object rollBack(Call call) {
    return ask(call, "rollback", Map.of("name", call.text("name")));
  }

  private Object ask(Call call, String action, Map<String, String> arguments) {
    try {
      String outcome = launcher.deploy(action, arguments);
      LOG.info("for {} in the console: {}", call.login().user(), outcome);
      return Map.of("outcome", outcome);
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    }
  }
}
