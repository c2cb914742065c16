package dev.belfry.slots.extension;

import java.util.List;

/**
 * What the extensions that serve at one moment make together. It never changes: an arrival or a
 * departure makes the next edition.
 *
 * @param number grows with each edition, so that what was derived from one need not keep it alive
 * @param leases those of the extensions in it
 * @param <C> what they make
 */
public record Edition<C>(long number, C combined, List<LeaseCount> leases) {}
