package dev.belfry.engine.catalog;

import dev.belfry.storage.commit.Metadata;
import java.util.List;

/** All that one commit does to the catalog. */
public record CatalogChanges(List<CatalogChange> steps) implements Metadata.Change {
  @Override
  public byte[] encode() {
    return CatalogFormat.encodeChanges(steps);
  }

  /** A group has one set of channels. */
  @Override
  public boolean commitsAlone() {
    return definesChannels();
  }

  /** Whether it creates, alters or drops a channel. */
  public boolean definesChannels() {
    return steps.stream()
        .anyMatch(step ->
            step instanceof CatalogChange.PutChannel || step instanceof CatalogChange.DropChannel);
  }
}
