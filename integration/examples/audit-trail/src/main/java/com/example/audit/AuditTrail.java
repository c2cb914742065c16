package com.example.audit;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Notification;
import dev.belfry.api.NotificationHandler;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Appends a channel to a file. The channel is retained, so whatever is sent while this bundle is
 * stopped or being updated is there when it comes back.
 */
@Component(property = "belfry.channel=" + AuditTrail.NAME, immediate = true)
public final class AuditTrail implements NotificationHandler {
  static final String NAME = "audit";

  private final Writer file;

  @Activate
  public AuditTrail(@Reference Belfry belfry) throws IOException {
    this(belfry, Path.of(NAME + ".log"));
  }

  AuditTrail(Belfry belfry, Path path) throws IOException {
    belfry.database("belfry").createIfAbsent(Channel.of(NAME));
    file = Files.newBufferedWriter(path, CREATE, APPEND);
  }

  @Override
  public void handle(Notification notification) throws IOException {
    file.write(notification.payload() + "\n");
    file.flush();
  }

  @Deactivate
  void close() throws IOException {
    file.close();
  }
}
