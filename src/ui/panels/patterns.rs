use yew::prelude::*;

#[component]
pub fn PatternsPanel() -> Html {
    Html::default()
}
