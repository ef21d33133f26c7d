import type { OrdersApi } from "./orders";

export async function showOrder(api: OrdersApi, id: number, into: HTMLElement): Promise<void> {
  const order = await api.find(id);
  const button = document.createElement("button");
  button.textContent = "Cancel";
  button.onclick = () => api.cancel(order.id);
  into.replaceChildren(`Order ${order.id} is ${order.status}. `, button);
}
