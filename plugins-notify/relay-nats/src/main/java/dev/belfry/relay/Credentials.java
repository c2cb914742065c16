package dev.belfry.relay;

import dev.belfry.api.Settings;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Reads the credentials file, whose kind is told by its contents. */
final class Credentials {
  private Credentials() {}

  static void apply(Settings settings, Options.Builder options) {
    String file = settings.get(RelaySettings.CREDENTIALS);
    if (file.isEmpty()) {
      return;
    }
    String secret;
    try {
      secret = Files.readString(Path.of(file)).strip();
    } catch (IOException | InvalidPathException e) {
      throw RelaySettings.invalid(RelaySettings.CREDENTIALS, "cannot read the file: " + e);
    }
    int colon = secret.indexOf(':');
    if (secret.contains("BEGIN NATS USER JWT")) {
      options.authHandler(Nats.credentials(file));
    } else if (secret.isEmpty() || secret.lines().count() > 1) {
      throw RelaySettings.invalid(
          RelaySettings.CREDENTIALS,
          "expected a NATS credentials file, or one line with an NKey seed, USER:PASSWORD or a token");
    } else if (secret.matches("SU[A-Z2-7]{56}")) {
      options.authHandler(Nats.staticCredentials(null, secret.toCharArray()));
    } else if (colon > 0) {
      options.userInfo(secret.substring(0, colon), secret.substring(colon + 1));
    } else {
      options.token(secret.toCharArray());
    }
  }
}
