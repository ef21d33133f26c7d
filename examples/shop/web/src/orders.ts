const ORDERS_URL = "http://orders:8081/orders";

export interface Order {
  id: number;
  status: string;
}

export class OrdersApi {
  async find(id: number): Promise<Order> {
    const response = await fetch(`${ORDERS_URL}/${id}`);
    return response.json();
  }

  async cancel(id: number): Promise<void> {
    await fetch(`${ORDERS_URL}/${id}`, { method: "DELETE" });
  }
}
