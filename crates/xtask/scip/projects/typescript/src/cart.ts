export interface Priced {
  price(): number;
}

export enum Size {
  Small,
  Large,
}

export class Item implements Priced {
  constructor(private readonly cents: number) {}

  price(): number {
    return this.cents;
  }
}

export class Gift extends Item {
  price(): number {
    return super.price() - 1;
  }
}

export class Cart {
  items: Priced[] = [];

  get size(): number {
    return this.items.length;
  }

  add(item: Priced): this {
    this.items.push(item);
    return this;
  }

  total(): number {
    return this.items.reduce((sum, item) => sum + item.price(), 0);
  }
}

export const round = (cents: number): number => Math.round(cents);

export function first<T>(list: T[]): T {
  return list[0];
}
