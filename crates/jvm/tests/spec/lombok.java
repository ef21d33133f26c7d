// Lombok's members carry a chain on like written ones.
//- Lombok.java
import lombok.*;
import lombok.experimental.SuperBuilder;

interface Pen { void write(); }
@Getter @SuperBuilder class Item { Pen pen; }
@Getter @SuperBuilder class Gift extends Item { String note; }
@Builder @Value class Page<T> { T first; }
class Use {
    void f(Pen pen) {
        val gift = Gift.builder().pen(pen).note("hi").build();  //: Gift#builder() Item.ItemBuilder#pen(Pen) Gift.GiftBuilder#note(String) Gift.GiftBuilder#build()
        gift.getPen().write();                                  //: Item#getPen() Pen#write()
        Page.<Pen>builder().build().getFirst().write();         //: Page#builder() Page.PageBuilder#build() Page#getFirst() Pen#write()
    }
}
