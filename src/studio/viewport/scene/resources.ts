interface Disposable {
  dispose(): void;
}

/** Owns what lives on the graphics card for one scene, so that all of it goes when the scene does. */
export class Resources {
  private readonly owned = new Set<Disposable>();
  private readonly byKey = new Map<string, Disposable>();

  own<Resource extends Disposable>(resource: Resource): Resource {
    this.owned.add(resource);
    return resource;
  }

  release(resource: Disposable): void {
    this.owned.delete(resource);
    resource.dispose();
  }

  /** Creates it once for each key. */
  shared<Resource extends Disposable>(key: unknown[], create: () => Resource): Resource {
    const text = JSON.stringify(key);
    if (!this.byKey.has(text)) this.byKey.set(text, this.own(create()));
    return this.byKey.get(text) as Resource;
  }

  dispose(): void {
    for (const resource of this.owned) resource.dispose();
  }
}
