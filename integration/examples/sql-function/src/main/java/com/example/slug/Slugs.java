package com.example.slug;

import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Volatility;
import java.util.Locale;
import org.osgi.service.component.annotations.Component;

/** Adds a function to SQL: {@code slug('Ring the Bell!')} is {@code ring-the-bell}. */
@Component(service = SqlExtension.class)
public final class Slugs implements SqlExtension {
  @SqlFunction
  @SqlTraits(volatility = Volatility.IMMUTABLE)
  public static String slug(String title) {
    String words = title.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ").strip();
    return words.replace(' ', '-');
  }
}
