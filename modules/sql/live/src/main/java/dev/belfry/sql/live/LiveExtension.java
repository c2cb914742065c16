package dev.belfry.sql.live;

import dev.belfry.sql.executor.live.BoundQuery;
import dev.belfry.sql.executor.live.LiveQueries;
import dev.belfry.sql.executor.live.LiveSession;
import dev.belfry.sql.live.step.Program;
import dev.belfry.sql.live.step.Refusals;
import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Serves {@code LISTEN ... FOR}. Its threads end by themselves once its last client has gone. */
@Component(service = SqlExtension.class)
public final class LiveExtension implements SqlExtension, LiveQueries {

  private final Workers workers = new Workers();
  private final Routers routers = new Routers(workers);

  /** For {@link java.util.ServiceLoader} and Declarative Services. */
  public LiveExtension() {}

  @Override
  public String name() {
    return "live";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of();
  }

  @Override
  public void check(BoundQuery query) {
    var unused = Refusals.check(query);
  }

  @Override
  public List<String> explain(BoundQuery query) {
    return Program.explain(query);
  }

  @Override
  public LiveQueries.Client connect(LiveSession session) {
    return new SessionClient(session, routers, workers);
  }
}
