package dev.belfry.jdbc.framework;

import dev.belfry.jdbc.BelfryDriver;
import dev.belfry.jdbc.engine.ConnectionRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/**
 * Gives Spring Boot the {@code driver-class-name} beside any {@code url} of this driver, as in
 * {@code spring.datasource}, {@code spring.flyway} and {@code spring.liquibase}.
 */
public final class SpringDriverName
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String SUFFIX = ".driver-class-name";

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    ConfigurableEnvironment environment = context.getEnvironment();
    // It looks at the URL only when it is asked, since a test may set that later.
    environment.getPropertySources().addLast(new PropertySource<>("belfryDriverName", this) {
      @Override
      public @Nullable Object getProperty(String name) {
        if (!name.endsWith(SUFFIX)) {
          return null;
        }
        String group = name.substring(0, name.length() - SUFFIX.length());
        String url = environment.getProperty(group + ".url");
        return url != null && url.startsWith(ConnectionRequest.PREFIX)
            ? BelfryDriver.class.getName()
            : null;
      }
    });
  }
}
