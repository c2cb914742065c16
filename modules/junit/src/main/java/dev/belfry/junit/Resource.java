package dev.belfry.junit;

import org.junit.jupiter.api.extension.ExtensionContext;

/** What a store closes along with its context. JUnit before 5.13 knows only the older interface. */
@SuppressWarnings("deprecation")
interface Resource extends AutoCloseable, ExtensionContext.Store.CloseableResource {
  @Override
  void close();
}
