package dev.belfry.console.osgi;

import dev.belfry.console.api.Launcher;
import dev.belfry.console.http.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;

/** Reaches the launcher's services, which have JDK types because it sees no others. */
record LauncherServices(BundleContext context) implements Launcher {
  @Override
  @SuppressWarnings("unchecked") // the entry's name stands for its contract
  public String deploy(String action, Map<String, String> arguments) {
    BiFunction<String, Map<String, String>, String> launcher = entry(BiFunction.class, "deploy")
        .orElseThrow(() -> new Refusal(501, "Only the belfry command deploys bundles."));
    return launcher.apply(action, arguments);
  }

  @Override
  public List<?> deployed() {
    return entry(Supplier.class, "deployed")
        .<List<?>>map(rows -> (List<?>) rows.get())
        .orElse(List.of());
  }

  private <T> Optional<T> entry(Class<T> type, String name) {
    try {
      return context.getServiceReferences(type, "(belfry.entry=" + name + ")").stream()
          .findAny()
          .map(context::getService);
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
