package dev.belfry.relay;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Makes the TLS context from PEM files. */
final class TlsContext {
  private TlsContext() {}

  /** None unless a URL or a setting asks for TLS, which is then required of every server. */
  static Optional<SSLContext> context(Settings settings, List<String> urls) {
    boolean hasCertificate = !settings.get(RelaySettings.TLS_CERTIFICATE).isEmpty();
    if (hasCertificate == settings.get(RelaySettings.TLS_KEY).isEmpty()) {
      throw RelaySettings.invalid(
          RelaySettings.TLS_CERTIFICATE, "it and " + RelaySettings.TLS_KEY + " go together");
    }
    boolean hasAuthorities = !settings.get(RelaySettings.TLS_CA).isEmpty();
    if (!hasCertificate
        && !hasAuthorities
        && urls.stream().noneMatch(url -> url.startsWith("tls:"))) {
      return Optional.empty();
    }
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(hasAuthorities ? authorities(settings) : null);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          hasCertificate ? identity(settings) : null,
          new TrustManager[] {new NameCheck((X509ExtendedTrustManager) trust.getTrustManagers()[0])
          },
          null);
      return Optional.of(context);
    } catch (GeneralSecurityException | IOException e) {
      throw RelaySettings.invalid(RelaySettings.URL, "TLS cannot be set up: " + e);
    }
  }

  private static KeyStore authorities(Settings settings)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate authority : certificates(settings, RelaySettings.TLS_CA)) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    return store;
  }

  private static KeyManager[] identity(Settings settings)
      throws GeneralSecurityException, IOException {
    Certificate[] chain = certificates(settings, RelaySettings.TLS_CERTIFICATE);
    KeyStore store = emptyStore();
    char[] noPassword = {};
    store.setKeyEntry(
        "node",
        ClientKey.read(settings, chain[0].getPublicKey().getAlgorithm()),
        noPassword,
        chain);
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, noPassword);
    return keys.getKeyManagers();
  }

  private static Certificate[] certificates(Settings settings, Setting<String> file) {
    try (InputStream pem = Files.newInputStream(Path.of(settings.get(file)))) {
      Certificate[] all = CertificateFactory.getInstance("X.509")
          .generateCertificates(pem)
          .toArray(Certificate[]::new);
      if (all.length == 0) {
        throw RelaySettings.invalid(file, "the file has no certificate");
      }
      return all;
    } catch (CertificateException | IOException | IllegalArgumentException e) {
      throw RelaySettings.invalid(file, "cannot read certificates from it: " + e);
    }
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }

  /** The client checks a server's chain, but not that the certificate is for that server's name. */
  private static final class NameCheck extends X509ExtendedTrustManager {
    private final X509ExtendedTrustManager chains;

    NameCheck(X509ExtendedTrustManager chains) {
      this.chains = chains;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      SSLSocket secure = (SSLSocket) socket;
      SSLParameters parameters = secure.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secure.setSSLParameters(parameters);
      chains.checkServerTrusted(chain, type, socket);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return chains.getAcceptedIssuers();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      throw onlyClientSockets();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw onlyClientSockets();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      throw onlyClientSockets();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      throw onlyClientSockets();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw onlyClientSockets();
    }

    private static CertificateException onlyClientSockets() {
      return new CertificateException("the relay checks only servers, on sockets");
    }
  }
}
