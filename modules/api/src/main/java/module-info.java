/** What applications compile against. Start at {@link dev.belfry.api.Belfry}. */
module dev.belfry.api {
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.api;

  uses dev.belfry.api.Belfry.Provider;
}
