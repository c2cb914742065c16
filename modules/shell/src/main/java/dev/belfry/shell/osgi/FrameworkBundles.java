package dev.belfry.shell.osgi;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Report;
import dev.belfry.shell.command.Bundles;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandProcessor;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkListener;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;

/** The bundles of the framework that the shell's bundle is in. */
record FrameworkBundles(BundleContext context) implements Bundles {
  /** Its activator would read the process's standard input, and stop Felix at the end of it. */
  private static final String TERMINAL_BUNDLE = "org.apache.felix.gogo.jline";

  private interface Step {
    void take(Bundle bundle) throws BundleException, IOException;
  }

  @Override
  public List<String> names() {
    return Stream.of(context.getBundles())
        .map(Bundle::getSymbolicName)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  @Override
  public long install(String location) {
    try {
      Bundle bundle = context.installBundle(location);
      if (bundle.getSymbolicName() == null) {
        bundle.uninstall();
        throw new ShellFailure(location + " is not an OSGi bundle: it has no Bundle-SymbolicName");
      }
      return bundle.getBundleId();
    } catch (BundleException e) {
      throw failure("install " + location, e);
    }
  }

  @Override
  public Change start(List<String> names, boolean once, boolean lazily) {
    List<Bundle> bundles = findAll(names);
    if (bundles.stream().anyMatch(bundle -> TERMINAL_BUNDLE.equals(bundle.getSymbolicName()))) {
      throw new ShellFailure(TERMINAL_BUNDLE + " serves as a library, and is not to be started");
    }
    int options =
        (once ? Bundle.START_TRANSIENT : 0) | (lazily ? Bundle.START_ACTIVATION_POLICY : 0);
    return new Change(false, each("start", bundles, bundle -> bundle.start(options)));
  }

  @Override
  public Change stop(List<String> names, boolean once) {
    return stopping("stop", findAll(names), bundle -> {
      // Felix has no event for stopping an idle bundle, from which the launcher would learn of it.
      Optional<Consumer<Bundle>> launcher =
          once || bundle.getState() == Bundle.ACTIVE ? Optional.empty() : stopRecorder();
      bundle.stop(once ? Bundle.STOP_TRANSIENT : 0);
      launcher.ifPresent(recorder -> recorder.accept(bundle));
      // The framework stops on a thread of its own, and a prompt must not open again meanwhile.
      while (bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID
          && bundle.getState() == Bundle.ACTIVE) {
        LockSupport.parkNanos(1_000_000);
      }
    });
  }

  @Override
  public Change restart(String name) {
    List<Bundle> bundles = exceptFramework(List.of(name));
    if (bundles.get(0).getState() != Bundle.ACTIVE) {
      throw new ShellFailure(name + " is not running. Start it with felix:start.");
    }
    return stopping("restart", bundles, bundle -> {
      bundle.stop(Bundle.STOP_TRANSIENT);
      bundle.start(Bundle.START_TRANSIENT);
    });
  }

  @Override
  public Change update(String name, @Nullable String location) {
    List<Bundle> bundles = exceptFramework(List.of(name));
    Runnable update = each(
        "update",
        bundles,
        bundle ->
            bundle.update(location == null ? null : URI.create(location).toURL().openStream()));
    // Its users would otherwise stay with the old classes, whose components have stopped.
    Change refresh = refreshing(bundles);
    FrameworkWiring wiring = wiring();
    return new Change(refresh.endsShell(), () -> {
      update.run();
      if (wiring.getRemovalPendingBundles().containsAll(bundles)) {
        refresh.make().run();
      }
    });
  }

  @Override
  public Change refresh(List<String> names) {
    return refreshing(
        names.isEmpty() ? wiring().getRemovalPendingBundles() : exceptFramework(names));
  }

  private Change refreshing(Collection<Bundle> bundles) {
    FrameworkWiring wiring = wiring();
    Semaphore done = new Semaphore(0);
    FrameworkListener listener = event -> done.release();
    return new Change(carriesShell(wiring.getDependencyClosure(bundles)), () -> {
      wiring.refreshBundles(bundles, listener);
      done.acquireUninterruptibly();
    });
  }

  @Override
  public Change resolve(List<String> names) {
    List<Bundle> bundles = names.isEmpty() ? List.of(context.getBundles()) : findAll(names);
    return new Change(false, () -> {
      if (!wiring().resolveBundles(bundles)) {
        throw new ShellFailure("cannot resolve %s. felix:start says what a bundle lacks."
            .formatted(bundles.stream()
                .filter(left -> left.getState() == Bundle.INSTALLED)
                .toList()));
      }
    });
  }

  @Override
  public Change uninstall(List<String> names) {
    return stopping("uninstall", exceptFramework(names), Bundle::uninstall);
  }

  @Override
  @SuppressWarnings("unchecked") // the entry's name stands for its contract
  public String deploy(String action, Map<String, String> arguments) {
    BiFunction<String, Map<String, String>, String> launcher = entry(BiFunction.class, "deploy");
    try {
      return launcher.apply(action, arguments);
    } catch (IllegalArgumentException e) {
      throw new ShellFailure(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public Report deployed() {
    List<String> columns = List.of("bundle", "version", "state", "file", "previous", "note");
    Report.Builder report = Report.builder(columns.toArray(String[]::new));
    for (Object row : (List<?>) entry(Supplier.class, "deployed").get()) {
      report.row(columns.stream().map(((Map<?, ?>) row)::get).toArray());
    }
    return report.build();
  }

  @Override
  public List<String> log() {
    return ((List<?>) entry(Supplier.class, "log").get())
        .stream().map(String::valueOf).toList();
  }

  @SuppressWarnings("unchecked") // the entry's name stands for its contract
  private Optional<Consumer<Bundle>> stopRecorder() {
    return findEntry(Consumer.class, "stopped").map(found -> (Consumer<Bundle>) found);
  }

  private <T> T entry(Class<T> type, String name) {
    return findEntry(type, name)
        .orElseThrow(() -> new ShellFailure(
            "this needs the belfry command as its host. Use this container's own commands."));
  }

  private <T> Optional<T> findEntry(Class<T> type, String name) {
    try {
      return context.getServiceReferences(type, "(belfry.entry=" + name + ")").stream()
          .findAny()
          .map(context::getService);
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private Change stopping(String verb, List<Bundle> bundles, Step step) {
    return new Change(carriesShell(bundles), each(verb, bundles, step));
  }

  private static Runnable each(String verb, List<Bundle> bundles, Step step) {
    return () -> {
      for (Bundle bundle : bundles) {
        try {
          step.take(bundle);
        } catch (BundleException
            | IOException
            | IllegalArgumentException
            | IllegalStateException e) {
          throw failure(verb + " " + bundle.getSymbolicName(), e);
        }
      }
    };
  }

  /** Whether one of these is the framework, the shell, Gogo or Declarative Services. */
  private boolean carriesShell(Collection<Bundle> bundles) {
    Stream<Bundle> providers = Stream.of(
            CommandProcessor.class.getName(),
            "org.osgi.service.component.runtime.ServiceComponentRuntime")
        .map(context::getServiceReference)
        .filter(Objects::nonNull)
        .map(ServiceReference::getBundle);
    return Stream.concat(Stream.of(context.getBundle(), framework()), providers)
        .anyMatch(bundles::contains);
  }

  private List<Bundle> exceptFramework(List<String> names) {
    List<Bundle> bundles = findAll(names);
    if (bundles.contains(framework())) {
      throw new ShellFailure("bundle 0 is the framework, which can only be stopped");
    }
    return bundles;
  }

  private List<Bundle> findAll(List<String> names) {
    return names.stream().map(this::find).toList();
  }

  private Bundle find(String typed) {
    String name = typed.strip();
    // The last form is that of a bundle in a variable.
    List<Bundle> found = Stream.of(context.getBundles())
        .filter(bundle -> name.equals(Long.toString(bundle.getBundleId()))
            || name.equals(bundle.getSymbolicName())
            || name.equals(bundle.getSymbolicName() + "/" + bundle.getVersion())
            || name.equals(bundle.toString()))
        .toList();
    if (found.isEmpty()) {
      String nearest = Suggestions.nearest(name, names());
      throw new ShellFailure("there is no bundle %s.%s"
          .formatted(Values.quote(name), nearest.isEmpty() ? " See felix:lb." : nearest));
    }
    if (found.size() > 1) {
      throw new ShellFailure("several bundles have that name. Give the id of one: "
          + found.stream()
              .map(bundle -> bundle.getBundleId() + " is " + bundle.getVersion())
              .collect(joining(", ")));
    }
    return found.get(0);
  }

  private static ShellFailure failure(String action, Exception e) {
    return new ShellFailure(
        "cannot %s: %s".formatted(action, e.getCause() == null ? e.getMessage() : e.getCause()), e);
  }

  private FrameworkWiring wiring() {
    return framework().adapt(FrameworkWiring.class);
  }

  private Bundle framework() {
    return context.getBundle(Constants.SYSTEM_BUNDLE_ID);
  }
}
