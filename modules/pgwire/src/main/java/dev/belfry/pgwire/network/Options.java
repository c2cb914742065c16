package dev.belfry.pgwire.network;

import dev.belfry.pgwire.access.Tls;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The gateway's settings, checked. */
public record Options(
    InetSocketAddress address,
    int maxConnections,
    int maxMessageBytes,
    Duration authenticationTimeout,
    Duration drainTimeout,
    int eventLoops,
    @Nullable Tls tls,
    boolean tlsRequired) {}
