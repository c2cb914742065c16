package dev.belfry.relay;

import dev.belfry.api.Settings;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Reads this node's TLS key. It is apart, so that TLS without one needs no Bouncy Castle. */
final class ClientKey {
  private ClientKey() {}

  static PrivateKey read(Settings settings, String algorithm) {
    try (PemReader pem = new PemReader(unindented(Path.of(settings.get(RelaySettings.TLS_KEY))))) {
      PemObject key = pem.readPemObject();
      if (key == null) {
        throw new IOException("it is not a PEM file");
      }
      return KeyFactory.getInstance(algorithm)
          .generatePrivate(new PKCS8EncodedKeySpec(key.getContent()));
    } catch (GeneralSecurityException | IOException | InvalidPathException | DecoderException e) {
      throw RelaySettings.invalid(
          RelaySettings.TLS_KEY, "cannot read an unencrypted PKCS #8 key from it: " + e);
    }
  }

  /** A key is often pasted from a configuration, or saved by an editor that marks its encoding. */
  private static Reader unindented(Path file) throws IOException {
    return new StringReader(Files.readString(file).replaceAll("(?m)^[\uFEFF \t]+", ""));
  }
}
