package com.example.shop.inventory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.math.BigDecimal;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StockServiceTest {

    private final StockRepository stock = mock(StockRepository.class);
    private final StockService service = new StockService(stock);

    @BeforeEach
    void stockFiveKettles() {
        when(stock.findById("kettle")).thenReturn(Optional.of(new StockItem("kettle", 5, BigDecimal.TEN)));
    }

    @Test
    void reservingLowersWhatIsAvailable() {
        service.reserve("kettle", 2);

        assertEquals(3, service.available("kettle"));
    }

    @Test
    void noMoreThanTheStockCanBeReserved() {
        assertThrows(OutOfStockException.class, () -> service.reserve("kettle", 6));
    }
}
