/** Stock keeping. */
@NonNullApi
package shop.stock;

import shop.base.NonNullApi;
