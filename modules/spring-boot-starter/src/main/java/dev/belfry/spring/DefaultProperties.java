package dev.belfry.spring;

import dev.belfry.jdbc.BelfryDriver;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;

/** Has Spring Boot treat Belfry as it does an embedded database, where nothing else is set. */
final class DefaultProperties
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  static final String URL = "spring.datasource.url";
  static final String PREFIX = "jdbc:belfry:";
  private static final String IN_MEMORY = PREFIX + "mem:";

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    String ownUrl = IN_MEMORY + UUID.randomUUID();
    Environment environment = context.getEnvironment();
    // It looks at the URL only when it is asked, since a test may set that later.
    context.getEnvironment().getPropertySources().addLast(new PropertySource<>("belfry", this) {
      @Override
      public @Nullable Object getProperty(String name) {
        return switch (name) {
          case URL -> isNamedOtherwise(environment) ? null : ownUrl;
          case "spring.sql.init.mode" -> hasUrl(environment, IN_MEMORY) ? "always" : null;
          case "spring.test.database.replace" -> hasUrl(environment, IN_MEMORY) ? "none" : null;
          default -> null;
        };
      }
    });
    context.addApplicationListener(event -> {
      if (event instanceof ContextClosedEvent closed && closed.getSource().equals(context)) {
        BelfryDriver.forget(ownUrl);
      }
    });
  }

  static boolean hasUrl(Environment environment, String prefix) {
    return environment.getProperty(URL, "").startsWith(prefix);
  }

  private static boolean isNamedOtherwise(Environment environment) {
    return environment.containsProperty("spring.datasource.jndi-name")
        || environment.containsProperty("spring.datasource.hikari.jdbc-url");
  }
}
