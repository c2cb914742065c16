package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;

import dev.belfry.api.Belfry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.cm.ConfigurationAdmin;

/** A Felix in the test's own JVM, with the built bundles. It shares the API with the test. */
final class Container implements AutoCloseable {
  private static final List<String> BUNDLES = List.of(("org.osgi.util.function"
          + " org.osgi.util.promise org.osgi.service.component org.apache.felix.configadmin"
          + " org.apache.felix.scr failureaccess guava jackson-core"
          + " belfry-spi belfry-slots belfry-notify"
          + " belfry-scan belfry-storage belfry-queue-paged"
          + " belfry-queue-memory belfry-registry-channel belfry-registry-direct"
          + " belfry-registry-database belfry-nbtree belfry-index-memory belfry-scan-partition"
          + " belfry-scan-handoff belfry-engine")
      .split(" "));

  private final Framework felix;
  private final Map<String, Bundle> bundles = new HashMap<>();

  Container(Path folder) throws BundleException {
    felix = new FrameworkFactory()
        .newFramework(Map.of(
            "belfry.data",
            folder.resolve("data").toString(),
            Constants.FRAMEWORK_STORAGE,
            folder.resolve("felix").toString(),
            Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
            "dev.belfry.api;version=1.1.0,org.osgi.service.cm;version=1.6.1,"
                + "org.osgi.service.event;org.osgi.service.metatype;version=1.4.1,"
                + "org.slf4j;org.slf4j.helpers;version=1.7.36"));
    felix.start();
    for (String name : BUNDLES) {
      bundles.put(name, start(Launch.BUNDLES.resolve(name + ".jar")));
    }
  }

  Bundle start(Path jar) throws BundleException {
    Bundle bundle = context().installBundle(jar.toUri().toString());
    bundle.start();
    return bundle;
  }

  BundleContext context() {
    return felix.getBundleContext();
  }

  Bundle bundle(String artifact) {
    return bundles.get(artifact);
  }

  Belfry belfry() {
    return service(Belfry.class);
  }

  <T> T service(Class<T> type) {
    ServiceReference<T> reference = context().getServiceReference(type);
    return reference == null ? null : context().getService(reference);
  }

  void configure(String pid, Map<String, ?> values) throws IOException {
    service(ConfigurationAdmin.class)
        .getConfiguration(pid, "?")
        .update(FrameworkUtil.asDictionary(values));
  }

  void refresh(Bundle bundle) {
    CountDownLatch done = new CountDownLatch(1);
    felix.adapt(FrameworkWiring.class).refreshBundles(List.of(bundle), event -> done.countDown());
    awaitOrFail(done);
  }

  @Override
  public void close() throws BundleException, InterruptedException {
    felix.stop();
    felix.waitForStop(30_000);
  }
}
