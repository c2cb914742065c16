package dev.belfry.engine.commit;

import dev.belfry.engine.notify.PreparedNotify;
import java.util.Collection;
import java.util.List;

/** The last step of a group's commit, which cannot fail. */
public interface Publisher {
  /** Runs {@code makeVisible}, and only then lets listeners hear of the commits, in order. */
  void publish(Runnable makeVisible, List<PreparedNotify> commits);

  /** Is told, once it is visible, which retained channels a group has added to or dropped. */
  void channelsChanged(Collection<Long> channelIds);
}
