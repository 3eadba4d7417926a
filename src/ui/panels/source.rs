use yew::prelude::*;

#[component]
pub fn SourcePanel() -> Html {
    Html::default()
}
